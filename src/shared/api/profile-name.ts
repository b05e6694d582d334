import { z } from 'zod';
import { MAX_PROFILE_NAME_LENGTH } from '../profiles.ts';

export const profileNameSchema = z.string().trim().min(1).max(MAX_PROFILE_NAME_LENGTH);
